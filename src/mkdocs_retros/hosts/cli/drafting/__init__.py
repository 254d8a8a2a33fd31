"""What `retros new` writes, and where: learnt from the retros that the team has."""
