"""What is minimised: objectives, feasible sets and the noise on their gradients."""
