"""ranger's random forest (Wright and Ziegler 2017), tree for tree."""
