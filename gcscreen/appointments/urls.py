from django.urls import path

from gcscreen.appointments.views import book, days, set_up, together
from gcscreen.screening.views.base import screening_paths

urlpatterns = [
    *screening_paths({"book": book.Book, "unbook": book.Unbook}),
    path("worklists/book/together/", together.BookTogether.as_view(), name="book_together"),
    path("diary/", days.weeks, name="diary"),
    path("diary/<int:pk>/", days.weeks, name="unit_diary"),
    path("diary/<int:pk>/set-up/", set_up.SetUp.as_view(), name="set_up_diary"),
    path("diary/<int:pk>/sessions/new/", set_up.NewSession.as_view(), name="new_session"),
    path("diary/<int:pk>/sessions/<int:session>/", set_up.EditSession.as_view(), name="session"),
    path("diary/<int:pk>/close/", together.Close.as_view(), name="close_diary"),
    path("diary/<int:pk>/open/<int:closure>/", days.open_again, name="open_diary"),
    path("diary/<int:pk>/rebook/", together.Rebook.as_view(), name="rebook"),
    path("diary/<int:pk>/days/<day>/", days.one_day, name="day_list"),
    path("diary/<int:pk>/days/<day>/<int:screening>/", days.attendance, name="attendance"),
]
