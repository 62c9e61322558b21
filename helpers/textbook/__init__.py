"""The algorithms of the report, written plainly in NumPy: one file for each, to read and change.

    knn.py        K nearest neighbours
    kmeans.py     K-means clustering
    tree.py       a decision tree (CART)
    preparing.py  mode filling, the code book, the z-score and value differences

Throughout, X is an array of numbers with one row for each example, and y holds each row's class as
a whole number from 0. Nothing here checks its input. The estimators in `helpers` do, and give the
same answers faster; the tests hold them to these files.
"""
