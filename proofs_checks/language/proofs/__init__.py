"""The parts of `proof_files`, which reads a proof document: from its lines to what each name stands for."""
