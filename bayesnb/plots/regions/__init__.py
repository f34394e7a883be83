"""Decision regions: a model's verdict at each point of a plane."""
