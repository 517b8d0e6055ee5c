"""Record linkage: which named resources of two datasets are the same thing.

A `table` of each dataset's resources has their `kinds`, their `identifiers`, and their `facts` by
`roles`. `blocking` finds the candidates, `comparison` sets their facts side by side, and `linkage`
gives each its probability. These work on columns, with the joins of `postings`. Of the `matches`,
`wording` makes pairs with a predicate and their evidence.
"""
