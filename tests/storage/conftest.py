# This script runs only on the release that it describes.
collect_ignore = ["pickles_0_1_0/make.py"]
