# Rscript peer_mice.R FILE: 20 imputations with mice's defaults, a logistic regression on each, and Rubin's rules.
suppressMessages(library(mice))
cases <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
imputed <- mice(cases, m = 20, printFlag = FALSE, seed = 1)
fits <- lapply(complete(imputed, "all"), function(each) glm(y ~ ., binomial, each))
print(summary(pool(fits)))
