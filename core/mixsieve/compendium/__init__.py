"""From earlier studies, as users have them, to a reference."""
