"""Results to leaderboards: entries, ranks and conflicts."""
