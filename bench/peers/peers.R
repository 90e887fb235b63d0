# The peers in R. A job prepares its input, and returns the call to time, which gives the answer that
# the suite checks. Each call includes the standard errors, as ours do.
report <- function(text) {
  writeLines(text, Sys.getenv("BENCH_OUTPUT"))
  quit()
}
used <- new.env()
need <- function(package) {
  if (!suppressMessages(require(package, character.only = TRUE, quietly = TRUE))) report('{"missing":true}')
  used$version <- as.character(packageVersion(package))
}
need("jsonlite")
orders <- fromJSON(commandArgs(TRUE)[1])
settings <- orders$settings

read_table <- function(name) {
  columns <- fromJSON(file.path(orders$folder, paste0(name, ".json")))
  values <- lapply(seq_len(nrow(columns)), function(k) {
    file <- file.path(orders$folder, name, k - 1)
    readBin(file, "double", file.size(file) / columns$bytes[k], columns$bytes[k])
  })
  as.data.frame(setNames(values, columns$name))
}
sum_of <- function(terms) paste(terms, collapse = " + ")
model <- function(...) as.formula(paste(...))
with_errors <- function(fit, covariance = vcov(fit)) unname(c(coef(fit), sqrt(diag(covariance))))

jobs <- list(
  mlogit_conditional = function() {
    need("mlogit")
    rows <- read_table("choices")
    function() {
      indexed <- dfidx(rows, idx = c("search", "option"))
      with_errors(mlogit(model("purchased ~", sum_of(settings$terms), "| 0"), indexed))
    }
  },
  mlogit_mixed = function() {
    need("mlogit")
    rows <- read_table("choices")
    random <- setNames(rep("n", length(settings$random)), settings$random)
    function() {
      indexed <- dfidx(rows, idx = list(c("search", "consumer"), "option"))
      fit <- mlogit(model("purchased ~", sum_of(settings$terms), "| 0"), indexed,
                    rpar = random, R = settings$draws, halton = NA, panel = TRUE)
      vcov(fit)
      unname(coef(fit)[settings$terms])
    }
  },
  # The conditional and the rank-ordered logit are both Cox models with a stratum for each list.
  survival_conditional = function() {
    need("survival")
    rows <- read_table("choices")
    formula <- model("Surv(2 - purchased, purchased) ~", sum_of(settings$terms), "+ strata(search)")
    function() with_errors(coxph(formula, rows, ties = "breslow"))
  },
  survival_ranked = function() {
    need("survival")
    rows <- read_table("log")
    function() with_errors(coxph(model("Surv(slot) ~", sum_of(settings$terms), "+ strata(query)"), rows, ties = "breslow"))
  },
  aer_two_stage = function() {
    need("AER")
    rows <- read_table("rows")
    formula <- model("y ~", sum_of(c(settings$endogenous, settings$exogenous)), "|",
                     sum_of(c(settings$instruments, settings$exogenous)))
    function() {
      # These are HC1 errors. vcovHC gives the same, but first forms the whole hat matrix.
      fit <- summary(ivreg(formula, data = rows), vcov. = function(x) sandwich(x, adjust = TRUE), diagnostics = TRUE)
      unname(coef(fit)[settings$endogenous, 1:2])
    }
  },
  glm_logit = function() {
    need("stats")
    rows <- read_table("sales")
    function() with_errors(glm(model("bought ~", sum_of(settings$terms)), binomial, rows))
  },
  least_squares = function() {
    need("stats")
    rows <- read_table("rows")
    design <- as.matrix(rows[settings$terms])
    function() unname(lm.fit(design, rows$y)$coefficients)
  }
)

call <- jobs[[orders$job]]()
started <- Sys.time()
answer <- call()
measured <- list(seconds = as.numeric(Sys.time() - started, units = "secs"), version = used$version, answer = I(answer))
if (file.exists("/proc/self/status"))
  measured$peakMiB <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
report(toJSON(measured, auto_unbox = TRUE, digits = NA))
