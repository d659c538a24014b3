"""Run these with `python -m unittest` in the folder above, once the driver is built."""
