"""Forty steps of the kind found in appendices on learning theory, and how many of them `prove` settles.

Run: python -m tests.benchmarks.appendix [SECONDS [PART OF A NAME]]
"""

import sys

import verify
from verify.exact.smt import processor_time

# A name, the assumptions and the claim.
TRUE = [
    ("Bernstein from Bennett", "u >= 0", "(1 + u)*log(1 + u) - u >= u^2/(2 + 2*u/3)"),
    ("Chernoff, lower tail", "0 < d < 1", "exp(-d)/(1 - d)^(1 - d) <= exp(-d^2/2)"),
    ("Chernoff, upper tail", "0 < d <= 1, m > 0", "(exp(d)/(1 + d)^(1 + d))^m <= exp(-m*d^2/3)"),
    ("Bernstein's moments", "0 <= x < 3", "exp(x) - 1 - x <= x^2/(2*(1 - x/3))"),
    ("Exp3", "x <= 1", "exp(x) <= 1 + x + (exp(1) - 2)*x^2"),
    ("Prod", "x >= -1/2", "log(1 + x) >= x - x^2"),
    ("Hedge's chord", "0 <= x <= 1, 0 < b < 1", "b^x <= 1 - (1 - b)*x"),
    ("Hedge's rate", "0 < b < 1", "-log(b) <= (1 - b^2)/(2*b)"),
    ("AdaBoost", "0 <= g < 1/2, T > 0", "(1 - 4*g^2)^(T/2) <= exp(-2*g^2*T)"),
    ("KL below chi-squared", "0 < p < 1, 0 < q < 1", "p*log(p/q) + (1-p)*log((1-p)/(1-q)) <= (p - q)^2/(q*(1 - q))"),
    ("KL for small means", "0 < p < q < 1", "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= (q - p)^2/(2*q)"),
    ("KL of near coins", "0 < e <= 1/4", "-log(1 - 4*e^2)/2 <= 8*log(4/3)*e^2"),
    ("KL above Hellinger", "p > 0, q > 0", "p*log(p/q) - p + q >= (sqrt(p) - sqrt(q))^2"),
    ("log sum", "a > 0, b > 0, c > 0, d > 0", "a*log(a/c) + b*log(b/d) >= (a + b)*log((a + b)/(c + d))"),
    ("entropy above a parabola", "0 < p < 1", "-p*log(p) - (1 - p)*log(1 - p) >= 4*log(2)*p*(1 - p)"),
    ("entropy below a root", "0 < p < 1", "-p*log(p) - (1 - p)*log(1 - p) <= 2*sqrt(p*(1 - p))"),
    ("Fenchel for the entropy", "x > 0", "x*y <= x*log(x) - x + exp(y)"),
    ("Gibbs", "0 < p < 1", "p*a + (1 - p)*b - p*log(p) - (1 - p)*log(1 - p) <= log(exp(a) + exp(b))"),
    ("smooth logistic loss", "", "log(1 + exp(x)) <= log(2) + x/2 + x^2/8"),
    ("Rademacher's moments", "", "(exp(x) + exp(-x))/2 <= exp(x^2/2)"),
    ("chi-squared moments", "0 < s < 1/2", "-s - log(1 - 2*s)/2 <= s^2/(1 - 2*s)"),
    ("elliptical potential", "0 <= x <= 1", "x <= log(1 + x)/log(2)"),
    ("inverting a logarithm", "a >= 1, b > 0, x >= 4*a*log(2*a) + 2*b", "x >= a*log(x) + b"),
    ("Sauer's bound grows", "1 <= d <= k, k <= m", "(exp(1)*m/d)^d <= (exp(1)*m/k)^k"),
    ("step sizes telescope", "t >= 1, 0 < a < 1", "(1 - a)*(t + 1)^(-a) <= (t + 1)^(1 - a) - t^(1 - a)"),
    ("subadditive powers", "x > 0, y > 0, 0 < p < 1", "(x + y)^p <= x^p + y^p"),
    ("Young", "x > 0, y > 0, p > 1", "x*y <= x^p/p + (1 - 1/p)*y^(p/(p - 1))"),
    ("never drawn", "n >= 2", "(1 - 1/n)^n >= 1/4"),
    ("Lambert's constant", "1 <= x <= 10", "x^2*exp(-x) + log(x)/x <= 0.902"),
    ("two rates", "0 <= x <= 1, 0 <= y <= 1", "exp(-x*y) <= 1 - x + exp(-y) + log(1 + x*y)/100"),
]
FALSE = [
    ("Prod, too far", "x >= -0.7", "log(1 + x) >= x - x^2"),
    ("Exp3, too far", "x <= 1.8", "exp(x) <= 1 + x + x^2"),
    ("Chernoff with 2", "0 < d <= 1", "exp(d)/(1 + d)^(1 + d) <= exp(-d^2/2)"),
    ("Pinsker with 2.01", "0 < p < 1, 0 < q < 1", "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2.01*(p - q)^2"),
    ("KL for small means, swapped", "0 < p < q < 1", "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= (q - p)^2/(q + p)"),
    ("logistic loss with 8.1", "", "log(1 + exp(x)) <= log(2) + x/2 + x^2/8.1"),
    ("elliptical potential, too far", "0 <= x <= 2.52", "x <= 2*log(1 + x)"),
    ("inverting a logarithm, halved", "a >= 3, x >= a*log(a)*1.3", "x >= a*log(x)"),
    ("Hedge's chord, beyond 1", "0 <= x <= 1.001, 0 < b < 1", "b^x <= 1 - (1 - b)*x"),
    ("entropy below a power", "0 < p < 1", "-p*log(p) - (1 - p)*log(1 - p) <= log(2)*(4*p*(1 - p))^(3/4)"),
]


def score(seconds=3, part=""):
    right = 0
    for expected, claims in (("proved", TRUE), ("refuted", FALSE)):
        for name, assume, show in (claim for claim in claims if part in claim[0]):
            start = processor_time()
            claim = {"show": show, "assume": [assume] if assume else []}
            verdict = verify.prove(claim, seconds=float(seconds)).claims[0].verdict
            right += verdict == expected
            print(
                f"{processor_time() - start:6.2f} s  {verdict:9}  {name}{'' if verdict == expected else '  (missed)'}"
            )
    print(f"{right} settled rightly")


if __name__ == "__main__":
    score(*sys.argv[1:])
