"""The missions of Spec Kitty and Spec Kit."""
