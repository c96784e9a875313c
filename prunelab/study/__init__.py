"""Running a study: data sets and methods to tasks, tasks to stored fits, fits to files."""
