# Times C5.0's rules on TRAIN.csv and TEST.csv. Prints the least CPU seconds, rules and accuracy.
suppressMessages(library(C50))
paths <- commandArgs(trailingOnly = TRUE)
parts <- lapply(paths, read.csv, na.strings = "?")
rows <- do.call(rbind, parts)
rows[] <- lapply(rows, function(column) if (is.character(column)) factor(column) else column)
train <- seq_len(nrow(parts[[1]]))
X <- rows[, -ncol(rows)]
y <- rows[, ncol(rows)]
seconds <- c()
while (sum(seconds) < 2 && length(seconds) < 5) {
  spent <- system.time(model <- C5.0(X[train, ], y[train], rules = TRUE))
  seconds <- c(seconds, spent[["user.self"]] + spent[["sys.self"]])
}
cat(min(seconds), model$size, mean(predict(model, X[-train, ]) == y[-train]), "\n")
