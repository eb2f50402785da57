"""Which systems the C compiler vectorises: `compiler` collects its remarks, and `verdicts` reads them."""
