"""The models, the transformers and `Chain`, which follow scikit-learn's conventions."""
