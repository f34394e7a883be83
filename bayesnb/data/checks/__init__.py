"""Guards against data that was misread."""
