"""R's spellings and R's random stream, for porting a script line by line."""

from bayesnb.r.random import Generator, set_seed
from bayesnb.r.tables import as_data_frame, prop_table, table, xtabs

__all__ = ["Generator", "as_data_frame", "prop_table", "set_seed", "table", "xtabs"]
