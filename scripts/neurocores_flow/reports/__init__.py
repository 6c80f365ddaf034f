"""Tables, plots and JUnit XML."""
