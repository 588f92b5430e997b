# Makes designs.tsv.gz: Rscript designs.R DATA_FOLDER. R 4.2.2, limma 3.54.1, edgeR 3.40.2.
# With weights or gaps, limma's own F and contrasts.fit take the coefficients' correlations from the unweighted
# design. So each question is coefficients of its own model here, and F comes from limma's fits with and without them.
suppressMessages({library(limma); library(edgeR)})
data <- commandArgs(TRUE)[1]
questions <- list(
  list("u95/estrogen_rma", "covariate", ~ time_h + group, "group"),
  list("u95/estrogen_rma", "trend", ~ group + time_h, "time_h"),
  list("u95/estrogen_rma", "anova", ~ paste(group, time_h), "paste"),
  list("u95/estrogen_rma", "interaction", ~ group * factor(time_h), ":"),
  list("counts/fu_mammary", "covariate", ~ stage + cell_type, "cell_type"),
  list("counts/fu_mammary", "trend", ~ cell_type + stage, "stage"),
  list("counts/fu_mammary", "anova", ~ group, "group"),
  list("counts/fu_mammary", "interaction", ~ cell_type * status, ":"),
  list("counts/fission", "covariate", ~ minute + strain, "strain"),
  list("counts/fission", "trend", ~ strain + minute, "minute"),
  list("counts/fission", "anova", ~ group, "group"),
  list("counts/fission", "interaction", ~ strain * factor(minute), ":"))
rows <- list()
for (question in questions) for (flaw in c("none", "weights", "gaps", "both")) {
  x <- as.matrix(read.delim(file.path(data, paste0(question[[1]], ".tsv.gz")), row.names = 1, check.names = FALSE))
  sheet <- read.delim(file.path(data, paste0(question[[1]], ".samples.tsv")))
  sheet$stage <- match(if (is.null(sheet$status)) NA else sheet$status, c("virgin", "pregnant", "lactate"))
  x <- x[, sheet$sample]
  if (startsWith(question[[1]], "counts")) x <- cpm(calcNormFactors(DGEList(x)), log = TRUE)[rowSums(x > 5) == ncol(x), ]
  x <- x[1:3000, ]
  weights <- if (flaw %in% c("weights", "both")) exp(sin(row(x) * col(x)))
  if (flaw %in% c("gaps", "both")) x[(7 * row(x) + 3 * col(x)) %% 41 == 0] <- NA
  design <- model.matrix(question[[3]], sheet)
  asked <- grep(question[[4]], colnames(design), fixed = TRUE)
  fit <- eBayes(lmFit(x, design, weights = weights), trend = TRUE, robust = TRUE)
  less <- lmFit(x, design[, -asked, drop = FALSE], weights = weights)
  square <- (less$sigma^2 * less$df.residual - fit$sigma^2 * fit$df.residual) / length(asked)
  one <- length(asked) == 1
  rows[[length(rows) + 1]] <- data.frame(
    study = question[[1]], question = question[[2]], flaw, row = seq_len(nrow(x)) - 1,
    coefficient = if (one) fit$coefficients[, asked] else NA,
    plain = pf(square / fit$sigma^2, length(asked), fit$df.residual, lower.tail = FALSE),
    moderated = if (one) fit$p.value[, asked] else if (flaw == "none") topTable(fit, asked, Inf, sort.by = "none")$P.Value
      else pf(square / fit$s2.post, length(asked), fit$df.total, lower.tail = FALSE))[seq(1, 3000, 150), ]
}
write.table(format(do.call(rbind, rows), digits = 10, trim = TRUE), gzfile("designs.tsv.gz"), sep = "\t", quote = FALSE, row.names = FALSE)
