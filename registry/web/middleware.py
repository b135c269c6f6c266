from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

Next = Callable[[HttpRequest], HttpResponse]

_READS = ("GET", "HEAD")


def protect(get_response: Next) -> Next:
    """Refuse what no view should have to read, and keep replies out of caches."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        is_upload = request.content_type == "multipart/form-data"
        limit = settings.LARGEST_UPLOAD if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            return JsonResponse({"detail": f"The request is larger than {limit // 2**20} MB."}, status=413)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "An address can't hold a NUL character."}, status=400)
        if request.path.startswith("/api/v1/") and not request.path.endswith("/") and request.method not in _READS:
            # A redirect would drop the body, and the caller would take it for a success.
            return JsonResponse({"detail": "Every address of the API ends in /. Add it, and send again."}, status=404)
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware
