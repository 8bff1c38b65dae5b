"""What comes in and goes out: fetched papers, users' files and exports."""
