from .douzero.agents import DouZeroPlayer as DouZeroPlayer
from .pettingzoo import pettingzoo_env as pettingzoo_env
