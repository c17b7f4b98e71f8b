"""The battle engine that dungeons, land and sea share."""
