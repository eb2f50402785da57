"""Which systems the C compiler vectorises: `compiler` collects its remarks, `verdicts` reads them, and `reasons` words
them for the user.
"""
