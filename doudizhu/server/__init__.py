"""What the table's server and the move service share: listening, guards, bodies and refusals."""
