# limma's p-values with duplicateCorrelation: duplicate_correlation.R SHEET FILE...
# A file has no header. The sheet has `group`, `subject` and `time`. Writes FILE.p, for the groups at the first time.
suppressMessages({library(data.table); library(limma)})
arguments <- commandArgs(TRUE)
sheet <- read.delim(arguments[1], colClasses = "factor")
design <- if (nlevels(sheet$time) > 1) model.matrix(~ group * time, sheet) else model.matrix(~ group, sheet)
for (file in arguments[-1]) {
  x <- as.matrix(fread(file))
  # A few hundred genes settle the consensus.
  consensus <- duplicateCorrelation(x[seq(1, nrow(x), 10), ], design, block = sheet$subject)$consensus
  fit <- eBayes(lmFit(x, design, block = sheet$subject, correlation = consensus), trend = TRUE)
  writeLines(format(fit$p.value[, 2], digits = 10), paste0(file, ".p"))
}
