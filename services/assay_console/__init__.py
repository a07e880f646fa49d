"""The web console: a client of the public API that acts as whoever is signed in, and keeps nothing."""
