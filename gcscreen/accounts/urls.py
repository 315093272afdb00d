from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from gcscreen.accounts.views import joining, own, resuming, signing_in, staff, staffing

urlpatterns = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", signing_in.EnterCode.as_view(), name="enter_code"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("first-run/<token>/", joining.FirstRun.as_view(), name="first_run"),
    path("welcome/<int:pk>/<token>/", joining.Welcome.as_view(), name="welcome"),
    path("getting-started/", joining.getting_started, name="getting_started"),
    path("session/", resuming.session_status, name="session_status"),
    path("drafts/", resuming.keep_draft, name="keep_draft"),
    path("drafts/<int:pk>/", resuming.draft, name="draft"),
    path("drafts/<int:pk>/discard/", resuming.discard_draft, name="discard_draft"),
    path("account/", own.my_account, name="my_account"),
    path("account/password/", own.ChangePassword.as_view(), name="change_password"),
    path("account/app/", own.SetUpApp.as_view(), name="set_up_app"),
    path("account/app/remove/", own.RemoveApp.as_view(), name="remove_app"),
    path("account/codes/", own.recovery_codes, name="recovery_codes"),
    path("account/codes/new/", own.RenewCodes.as_view(), name="renew_codes"),
    path("staff/", staff.staff_list, name="staff"),
    path("staff/invite/", staffing.Invite.as_view(), name="invite"),
    path("staff/add/", staffing.AddColleague.as_view(), name="add_colleague"),
    path("staff/<int:pk>/", staff.staff_member, name="staff_member"),
    path("staff/<int:pk>/name/", staffing.Rename.as_view(), name="rename_staff"),
    path("staff/<int:pk>/roles/", staffing.AddRoles.as_view(), name="add_roles"),
    path("staff/<int:pk>/roles/<int:role>/", staffing.RemoveRole.as_view(), name="remove_role"),
    path("staff/<int:pk>/reset/", staffing.Reset.as_view(), name="reset_staff"),
    path("staff/<int:pk>/unlock/", staffing.Unlock.as_view(), name="unlock_staff"),
    path("staff/<int:pk>/close/", staffing.Close.as_view(), name="close_staff"),
]
