"""Requirements in git: clones, trees and history. A plain folder offers the same tree."""
