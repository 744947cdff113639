"""What is trusted besides the language and the kernel: z3's premises, instances and verdicts.

Nothing here searches. Each function takes evidence that someone else found, and says whether it stands.
"""
