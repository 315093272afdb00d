from django.contrib.auth.views import LogoutView
from django.urls import path

from gcscreen.accounts.views import signing_in

urlpatterns = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("first-run/<token>/", signing_in.SignIn.as_view(), name="first_run"),
]
