"""Contains all the data models used in inputs/outputs"""

from .archived_game import ArchivedGame
from .batch import Batch
from .batch_move import BatchMove
from .batch_results import BatchResults
from .bot_name import BotName
from .bulk_games import BulkGames
from .bulk_records import BulkRecords
from .created_game import CreatedGame
from .creation_result import CreationResult
from .creation_results import CreationResults
from .current_turn import CurrentTurn
from .deal_request import DealRequest
from .erasure_request import ErasureRequest
from .event import Event
from .event_page import EventPage
from .field_error import FieldError
from .finished_webhook import FinishedWebhook
from .fork_request import ForkRequest
from .game import Game
from .game_metadata_type_0 import GameMetadataType0
from .game_page import GamePage
from .hand_record import HandRecord
from .hand_result import HandResult
from .health import Health
from .hint import Hint
from .house_rules import HouseRules
from .join_request import JoinRequest
from .layout import Layout
from .leaderboard_entry import LeaderboardEntry
from .leaderboard_page import LeaderboardPage
from .leftover_points import LeftoverPoints
from .legal_moves import LegalMoves
from .move_result import MoveResult
from .new_game import NewGame
from .new_game_metadata import NewGameMetadata
from .new_occupant import NewOccupant
from .new_seat import NewSeat
from .occupant import Occupant
from .open_seats import OpenSeats
from .pass_request import PassRequest
from .play_request import PlayRequest
from .problem import Problem
from .quick_match_request import QuickMatchRequest
from .record import Record
from .record_result import RecordResult
from .record_results import RecordResults
from .record_rules import RecordRules
from .record_seat import RecordSeat
from .rematch import Rematch
from .rematch_request import RematchRequest
from .resign_request import ResignRequest
from .result import Result
from .result_metadata import ResultMetadata
from .result_page import ResultPage
from .result_player import ResultPlayer
from .rules import Rules
from .seat import Seat
from .seat_change import SeatChange
from .seating import Seating
from .setup import Setup
from .socket_deal import SocketDeal
from .socket_error import SocketError
from .socket_game import SocketGame
from .socket_hello import SocketHello
from .socket_pass import SocketPass
from .socket_play import SocketPlay
from .stats import Stats
from .status import Status
from .tokens import Tokens
from .webhook import Webhook

__all__ = (
    "ArchivedGame",
    "Batch",
    "BatchMove",
    "BatchResults",
    "BotName",
    "BulkGames",
    "BulkRecords",
    "CreatedGame",
    "CreationResult",
    "CreationResults",
    "CurrentTurn",
    "DealRequest",
    "ErasureRequest",
    "Event",
    "EventPage",
    "FieldError",
    "FinishedWebhook",
    "ForkRequest",
    "Game",
    "GameMetadataType0",
    "GamePage",
    "HandRecord",
    "HandResult",
    "Health",
    "Hint",
    "HouseRules",
    "JoinRequest",
    "Layout",
    "LeaderboardEntry",
    "LeaderboardPage",
    "LeftoverPoints",
    "LegalMoves",
    "MoveResult",
    "NewGame",
    "NewGameMetadata",
    "NewOccupant",
    "NewSeat",
    "Occupant",
    "OpenSeats",
    "PassRequest",
    "PlayRequest",
    "Problem",
    "QuickMatchRequest",
    "Record",
    "RecordResult",
    "RecordResults",
    "RecordRules",
    "RecordSeat",
    "Rematch",
    "RematchRequest",
    "ResignRequest",
    "Result",
    "ResultMetadata",
    "ResultPage",
    "ResultPlayer",
    "Rules",
    "Seat",
    "SeatChange",
    "Seating",
    "Setup",
    "SocketDeal",
    "SocketError",
    "SocketGame",
    "SocketHello",
    "SocketPass",
    "SocketPlay",
    "Stats",
    "Status",
    "Tokens",
    "Webhook",
)
