"""What flows along edges, and how it reads as text."""
