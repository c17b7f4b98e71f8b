"""What can change in an adventure: the rulebook's terms, the pending steps, and the records that hold them."""
