"""The works that a report may cite."""

from enum import Enum


class Work(Enum):
    AALEN = (
        "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains based on censored "
        "observations. Scand J Stat 1978;5:141–150."
    )
    BARNARD = (
        "Barnard J, Rubin DB. Small-sample degrees of freedom with multiple imputation. Biometrika 1999;86:948–955."
    )
    COLLINS = (
        "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical "
        "prediction models that use regression or machine learning methods. BMJ 2024;385:e078378."
    )
    DELONG = (
        "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated "
        "receiver operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845."
    )
    FAYYAD = (
        "Fayyad UM, Irani KB. Multi-interval discretization of continuous-valued attributes for "
        "classification learning. Proceedings of the 13th International Joint Conference on Artificial Intelligence, "
        "1993:1022–1027."
    )
    FIRTH = "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27–38."
    HOLM = "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70."
    KAPLAN = (
        "Kaplan EL, Meier P. Nonparametric estimation from incomplete observations. J Am Stat Assoc 1958;53:457–481."
    )
    KHAN = (
        "Khan SS, Hoey J, Lizotte D. Bayesian multiple imputation approaches for one-class "
        "classification. University of Waterloo (year and venue unconfirmed)."
    )
    PARKER = (
        "Parker BJ, Günter S, Bedo J. Stratification bias in low signal microarray studies. "
        "BMC Bioinformatics 2007;8:326."
    )
    PEDREGOSA = (
        "Pedregosa F, Varoquaux G, Gramfort A, et al. Scikit-learn: machine learning in Python. "
        "J Mach Learn Res 2011;12:2825–2830."
    )
    RAMONI = (
        "Ramoni M, Sebastiani P. An introduction to the robust Bayesian classifier. "
        "Technical report KMi-TR-79, Knowledge Media Institute, The Open University, 1999."
    )
    RILEY = (
        "Riley RD, Collins GS. Stability of clinical prediction models developed using statistical or machine learning "
        "methods. Biom J 2023;65:e2200302."
    )
    RILEY_SIZE = (
        "Riley RD, Snell KIE, Ensor J, et al. Minimum sample size for developing a multivariable prediction model: "
        "part II, binary and time-to-event outcomes. Stat Med 2019;38:1276–1296."
    )
    SCHAFER = "Schafer JL. Analysis of incomplete multivariate data. London: Chapman & Hall, 1997."
    VICKERS = (
        "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating "
        "prediction models. Med Decis Making 2006;26:565–574."
    )
    VOCK = (
        "Vock DM, Wolfson J, Bandyopadhyay S, et al. Adapting machine learning techniques to censored time-to-event "
        "health record data: a general-purpose approach using inverse probability of censoring weighting. "
        "J Biomed Inform 2016;61:119–131."
    )
    WILSON = (
        "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc "
        "1927;22:209–212."
    )
