"""R's spellings and R's random stream, for porting a script line by line."""

from bayesnb.r.random import Generator, set_seed

__all__ = ["Generator", "set_seed"]
