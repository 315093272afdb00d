"""What Cai et al. printed (Gut 2019, Tables 1, 3 and 5) that Table 4's counts do not give."""

from scoring.rules.study import Observed

# Table 1, derivation cohort: each level of a factor, the reference first.
FACTORS = {
    name: tuple(Observed(*level) for level in levels)
    for name, levels in {
        "age": ((2741, 22), (3457, 79), (2640, 94), (1000, 72)),
        "sex": ((4955, 78), (4883, 189)),
        "pg_ratio": ((9235, 227), (603, 40)),
        "g17": ((2812, 34), (3320, 83), (3706, 150)),
        "hp_status": ((5549, 133), (4289, 134)),
        "pickled_food": ((8070, 196), (1768, 71)),
        "fried_food": ((9130, 231), (708, 36)),
        "family_history": ((8657, 234), (1181, 33)),
        "smoking": ((7671, 178), (2167, 89)),
        "alcohol": ((8220, 212), (1618, 55)),
        "high_salt_diet": ((5859, 137), (3979, 130)),
        "smoked_food": ((9251, 244), (587, 23)),
        "barbecue_food": ((9307, 251), (531, 16)),
        "overnight_leftovers": ((7083, 183), (2755, 84)),
        "red_meat": ((4533, 125), (5305, 142)),
        "white_meat": ((5517, 154), (4321, 113)),
        "green_vegetables": ((2144, 72), (7694, 195)),
        "fresh_fruit": ((4638, 147), (5200, 120)),  # Printed as 4,368; its row adds up to 4,638.
    }.items()
}
# Table 1: each level after the reference.
ADJUSTED_ODDS_RATIOS = {
    "age": (2.77, 4.31, 8.67),
    "sex": (2.52,),
    "pg_ratio": (2.02,),
    "g17": (2.00, 2.84),
    "hp_status": (1.26,),
    "pickled_food": (1.49,),
    "fried_food": (1.71,),
}
MEDIANS = {"pg1": 109.30, "pg2": 9.20, "g17": 3.53}

# Table 3: the logistic model in the derivation and the validation cohort.
FIT = {
    "brier": (0.026, 0.026),
    "discrimination_slope": (0.033, 0.029),
    "r_squared": (0.024, 0.018),
}
HOSMER_LEMESHOW_P = (0.605, 0.311)

# Table 5: the AUC and its 95% interval.
COMPARATOR_AUCS = {"abc_miki": (0.527, 0.476, 0.579), "abc_china": (0.575, 0.522, 0.629)}
