"""What `train` and `calibrate` return."""
