"""What does it do with points that I draw?"""

from forest_ui.pages.playground.board import show_board

show_board()
