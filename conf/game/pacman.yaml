# @package _global_
game: pacman
