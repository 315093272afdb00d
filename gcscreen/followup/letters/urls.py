from django.urls import path

from gcscreen.followup.letters import views

urlpatterns = [
    path("screenings/<int:pk>/referral-letter/", views.referral_letter, name="referral_letter"),
    path("screenings/<int:pk>/letter/", views.letter, name="letter"),
    path("letters/", views.letters, name="print_letters"),
    path("letters/sent/", views.letters_sent, name="letters_sent"),
    path("letters/invitations/", views.invitations, name="print_invitations"),
    path("letters/invitations/sent/", views.invitations_sent, name="invitations_sent"),
    path(
        "clinics/<int:pk>/letters/<slug:letter>/",
        views.EditWording.as_view(),
        name="letter_wording",
    ),
]
