"""The mathematics: arrays in, arrays out, with no pandas, models or messages."""
