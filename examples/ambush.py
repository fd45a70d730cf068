"""Ghosts that lie in wait: the first chases Pac-Man, and each of the others makes for a point farther ahead of him.

python -m pipeline agent=fsm ghosts=examples/ambush.py:Ambush,astar ghosts.lead=2,6 -m
"""


class Ambush:
    def __init__(self, lead=4):
        self.lead = lead

    def choose(self, game, index, moves):
        me = game.ghosts[index].position
        target = game.pacman
        heading = game.heading
        if heading is not None and game.distance(me, target) > index * self.lead:
            for _ in range(index * self.lead):
                ahead = game.after(target, heading)
                if ahead == target:
                    break
                target = ahead
        return min(moves, key=lambda move: game.distance(game.after(me, move), target))
