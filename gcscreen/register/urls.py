from django.urls import path

from gcscreen.register.models import Way
from gcscreen.register.views import finding, overview, people, person

# fmt: off
urlpatterns = [
    path("new/find/", finding.find_person, name="find_person"),
    path("register/", overview.overview, name="register"),
    path("register/people/", people.People.as_view(), name="register_people"),
    path("register/invited/in-person/", people.invited, {"way": Way.IN_PERSON},
         name="invited_in_person"),
    path("register/invited/by-phone/", people.invited, {"way": Way.CALL}, name="invited_by_phone"),
    path("register/people/<int:pk>/", person.show, name="register_person"),
    path("register/people/<int:pk>/screen/", person.Screen.as_view(), name="screen_from_register"),
    path("register/people/<int:pk>/mark/", person.Mark.as_view(), name="mark_on_register"),
    path("register/people/<int:pk>/correct/", person.Correct.as_view(), name="correct_on_register"),
    path("register/people/<int:pk>/remove/", person.Remove.as_view(), name="remove_from_register"),
    path("register/people/<int:pk>/erase/", person.Erase.as_view(), name="erase_from_register"),
    path("register/people/<int:pk>/invitations/<int:invitation_id>/take-back/",
         person.take_back_invitation, name="take_back_invitation"),
]
# fmt: on
