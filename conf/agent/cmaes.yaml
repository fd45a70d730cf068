# @package _global_
# A network of fixed shape, whose weights CMA-ES trains. It also reads ai, inputs and control, and those settings of
# evolution that are about the training loop.
agent:
  name: cmaes
  hidden: 0 # hidden neurons; the inputs also reach the outputs directly
  sigma: 0.5 # the spread of each weight in the first generation; without hidden neurons only ratios matter, so it has no effect
  diagonal_above: 200 # with more weights than this, it learns their variances but no covariances
ai:
  generations_with_ghosts: 380
evolution:
  validation_episodes: 600 # it challenges the champion only every tenth generation
