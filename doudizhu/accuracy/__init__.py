"""How often an agent makes the recorded move."""
