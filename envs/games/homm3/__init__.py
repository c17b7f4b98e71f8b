"""Heroes of Might and Magic III: The Board Game, with its Naval Battles expansion."""
