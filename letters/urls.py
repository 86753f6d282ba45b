from letters.statistics.views import LettersPage

urlpatterns = LettersPage.routes("letters")
