"""The readers of a retro: its stages, and its wins, friction, changes, actions and lenses."""
